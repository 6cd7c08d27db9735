#!/bin/sh
# Runs a compiler, linker or archiver so that its output appears whole or not at all. make goes by
# a file's age, so it would trust for ever the half of a file that a killed build left behind.
output=""
dependencies=""
previous=""
for word do
    shift
    case $previous in
    -o | qc) output=$word && word=$word.part && rm -f "$word" ;;
    -MF) dependencies=$word && word=$word.part ;;
    esac
    set -- "$@" "$word"
    previous=$word
done

"$@" || exit
for file in "$dependencies" "$output"; do
    [ -z "$file" ] || mv -f "$file.part" "$file" || exit
done
