# Each recipe wraps cargo. All use the release profile, so that the dependencies build once.

# Run every bundled study into results/
reproduce *arguments:
    cargo run --release --locked -- reproduce {{ arguments }}

# Measure the real programs into experiments/real/ again: all, or those named
remeasure *names:
    experiments/real/remeasure.sh {{ names }}

# Run the tests; add `-- --include-ignored` for those that need other tools
test *arguments:
    cargo test --release --locked --workspace {{ arguments }}

# Run some tests after a quick, unoptimized build, as in `just quick --test cli compare`
quick *arguments:
    cargo test --release --workspace --config .cargo/quick.toml {{ arguments }}

# Format the code. `cargo fmt` alone does not find the modules that a registry's macro declares
format *arguments:
    cargo fmt --all {{ arguments }} -- crates/model/src/metrics/*.rs crates/report/src/tables/*.rs crates/report/src/figures/*.rs

# Check formatting and lints
lint: (format "--check")
    cargo clippy --release --locked --workspace --all-targets -- -D warnings

# Run the benchmarks, then the side-by-side runs
bench: && peers
    cargo bench --locked --workspace --bench '*'

# Run suitelab beside its peers: all the modules of benches/peers, or those named
peers *modules:
    cargo build --release --locked --workspace --bins --examples
    test -x target/peers/bin/pip || python3 -m venv target/peers
    target/peers/bin/pip install --quiet --disable-pip-version-check --requirement benches/peers/requirements.txt
    target/peers/bin/python benches/peers/run.py {{ modules }}
