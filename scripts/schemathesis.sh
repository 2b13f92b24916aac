#!/usr/bin/env bash
# Runs Schemathesis against a throwaway `clew serve`, as a person and as the owner. It fails on any 5xx, and on a reply
# that does not fit the API description. Its one argument is the number of examples for each route.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
home=${CLEW_SCHEMATHESIS_HOME:-${TMPDIR:-/tmp}/clew-schemathesis}
[ -x "$home/bin/st" ] || { python3 -m venv "$home" && "$home/bin/pip" install --quiet 'schemathesis>=4.32,<5'; }

work=$(mktemp -d)
cd "$work"
export CLEW_STORE=${CLEW_TEST_STORE:-$work/firm/.clew} CLEW_EMBEDDER=none CLEW_RERANKER=none CLEW_READER=none
clew() { node "$here/../dist/cli.js" "$@"; }
field() { node -p "JSON.parse(fs.readFileSync(0, 'utf8')).$1"; }

clew demo business --into firm >/dev/null
if [ -n "${CLEW_TEST_STORE:-}" ]; then clew backup firm.gz --store firm/.clew && clew restore firm.gz --replace; fi
echo 'server: { requestsAMinute: 1000000 }' >clew.yaml

node "$here/../dist/cli.js" serve --port 0 --json >served &
trap 'kill $!; wait; rm -rf "$work"' EXIT
until [ -s served ]; do kill -0 $! && sleep 0.1; done

fuzz() {
  SCHEMATHESIS_HOOKS=$here/schemathesis_hooks.py PYTHONDONTWRITEBYTECODE=1 "$home/bin/st" run "$(field url <served)/openapi.json" \
    --header "Authorization: Bearer $1" --max-examples "$examples" --seed "${CLEW_SEED:-1}" --phases coverage,fuzzing \
    --checks not_a_server_error,response_schema_conformance,content_type_conformance --warnings off "${@:2}"
}

examples=${1:-10}
fuzz "$(clew token create alice --json | field token)" --exclude-tag Owner
fuzz "$(field token <served)" --include-tag Owner
