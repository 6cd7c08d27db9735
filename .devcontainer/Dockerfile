# All that a student needs without a GPU, on x86-64 and on Arm.
FROM debian:12
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates clangd cmake g++ gdb git make \
        python3 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --shell /bin/bash student
USER student
