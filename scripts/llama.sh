#!/usr/bin/env bash
# A real llama.cpp server on loopback, with a very small model, for the tests. It proves the protocol, never quality.
#
#   scripts/llama.sh install
#   scripts/llama.sh start      installs it if need be, starts it, and prints its base URL
#   scripts/llama.sh stop
#
# CLEW_LLAMA_HOME is where it lives, and CLEW_LLAMA_PORT its port.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
home=${CLEW_LLAMA_HOME:-${TMPDIR:-/tmp}/clew-llama}
# Below the range that outgoing connections take their ports from.
port=${CLEW_LLAMA_PORT:-18080}
model=HuggingFaceTB/SmolLM2-135M-Instruct

install_server() {
  [ -x "$home/install/bin/llama-server" ] && return
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, which fetches llama.cpp from conda-forge." >&2
    exit 1
  fi
  micromamba create --yes --quiet --prefix "$home/install" --channel conda-forge llama.cpp >&2
}

convert_model() {
  [ -f "$home/model.gguf" ] && return
  mkdir -p "$home/model"
  for file in config.json tokenizer.json tokenizer_config.json model.safetensors; do
    curl --fail --silent --show-error --location --retry 3 --output "$home/model/$file" \
      "${HF_ENDPOINT:-https://huggingface.co}/$model/resolve/main/$file"
  done

  python3 -m pip install --quiet --target "$home/python" gguf >&2
  PYTHONPATH=$home/python python3 "$here/to-gguf.py" "$home/model" "$home/partial.gguf" >&2
  mv "$home/partial.gguf" "$home/model.gguf"
}

case ${1:-} in
install)
  install_server
  convert_model
  ;;
start)
  install_server
  convert_model
  "$home/install/bin/llama-server" --model "$home/model.gguf" --host 127.0.0.1 --port "$port" --ctx-size 4096 --parallel 1 \
    --embeddings --pooling mean >"$home/server.log" 2>&1 &
  echo $! >"$home/server.pid"

  for _ in $(seq 120); do
    if curl --fail --silent --noproxy '*' --output /dev/null "http://127.0.0.1:$port/health"; then
      echo "http://127.0.0.1:$port/v1"
      exit
    fi
    sleep 0.5
  done
  echo "llama-server did not start. See $home/server.log." >&2
  exit 1
  ;;
stop)
  if [ -f "$home/server.pid" ]; then kill "$(cat "$home/server.pid")" || true; fi
  rm -f "$home/server.pid"
  ;;
*)
  echo "Usage: scripts/llama.sh install|start|stop" >&2
  exit 2
  ;;
esac
