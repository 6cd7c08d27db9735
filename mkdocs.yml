# The book is these pages and no others; tools/book/book_hooks.py gathers them where they lie.
site_name: CUDA Primer
hooks: [tools/book/book_hooks.py]
use_directory_urls: false # The pages then also open from a folder; search needs a server.
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: teal }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: teal }
markdown_extensions:
  - md_in_html
  - pymdownx.highlight
  - pymdownx.superfences
  - tables
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } } # as GitHub
validation:
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn
nav:
  - Start: README.md
  - Guides:
      - docs/students.md
      - docs/debugging.md
      - docs/cost.md
      - docs/own-projects.md
      - docs/generate.md
      - docs/instructors.md
      - docs/syllabus.md
      - docs/platforms.md
  - CHAPTERS
  - Help:
      - docs/troubleshooting.md
      - docs/glossary.md
  - The emulator:
      - docs/emulator.md
      - docs/diagnostics.md
      - docs/nvcc-rejects.md
      - docs/counters.md
      - docs/cost-accuracy.md
      - docs/trace.md
      - docs/emulator-libraries.md
      - docs/emulator-cccl.md
      - docs/emulator-device.md
      - docs/emulator-api.md
      - docs/emulator-speed.md
      - emulator/README.md
      - emulator/runtime/README.md
      - tests/conformance/README.md
  - Reference:
      - docs/performance.md
      - docs/building.md
      - docs/install.md
      - docs/common.md
      - docs/writing-exercises.md
      - docs/grading.md
      - docs/sandbox.md
      - docs/contributing.md
