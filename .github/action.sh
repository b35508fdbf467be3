#!/usr/bin/env bash
# The steps of action.yml, in a script so that .ci/try-action can run them off GitHub.
set -euo pipefail
source=$(realpath "$(dirname "$0")/..")
installed=$RUNNER_TEMP/judge

# Names the judge by its sources, as a branch moves. One that is compiled here needs this system's glibc.
prepare() {
  local digest
  digest=$(
    cd "$source"
    find Cargo.toml Cargo.lock core judge /etc/os-release -xtype f -print0 | LC_ALL=C sort --zero-terminated |
      xargs --null sha256sum | sha256sum
  )
  echo "build=$(uname -m)-${digest:0:20}" >> "$GITHUB_OUTPUT"
  echo "$installed/bin" >> "$GITHUB_PATH"
  echo "JUDGE_CACHE_DIR=$RUNNER_TEMP/judge-cache" >> "$GITHUB_ENV"
  echo "JUDGE_CACHE_SIZE=${JUDGE_CACHE_SIZE:-1GiB}" >> "$GITHUB_ENV"
  mkdir -p "$RUNNER_TEMP/judge-cache"
}

# Downloads the release if the action was named by a release's tag, and otherwise compiles the judge.
install_judge() {
  local version name
  version=$(sed --quiet 's/^version = "\(.*\)"$/\1/p' "$source/Cargo.toml")
  name=judge-$version-$(uname -m)-linux
  if [ "$ACTION_REF" = "v$version" ]; then
    cd "$(mktemp -d -p "$RUNNER_TEMP")"
    local release=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF
    download() { curl --silent --show-error --fail --location --retry 3 --remote-name "$release/$1"; }
    if download "$name.sha256" && download "$name.tar.gz"; then
      sha256sum --check --ignore-missing "$name.sha256"
      mkdir -p "$installed"
      tar --extract --file "$name.tar.gz" --directory "$installed" --strip-components 1 "$name/bin/judge"
      return
    fi
    echo "::warning title=judge::$release has no $name.tar.gz to download, so the judge is compiled"
  fi
  # In its own folder, where the repository's rust-toolchain.toml and .cargo/ do not apply.
  cd "$source"
  cargo install --locked --force --path judge --root "$installed" --target-dir "$RUNNER_TEMP/judge-build"
}

# Each line of ARGS is what follows `judge` in a shell.
run() {
  local lines line
  mapfile -t lines <<< "$ARGS"
  for line in "${lines[@]}"; do
    [[ $line != *[![:space:]]* ]] || bash -eo pipefail -c "judge $line"
  done
}

"$1"
