      - name: Check $name
        id: "$name"
        uses: classroom-resources/autograding-command-grader@v1
        with:
          test-name: "$name"
          command: python3 primer check $name --backend emulator
          timeout: 10
          max-score: $points
