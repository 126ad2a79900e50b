#!/usr/bin/env bash
# Runs debrief against a small real model, served by Ollama from conda-forge.
# Needs micromamba and curl. Downloads about 1 GB once, into $DEBRIEF_MODEL_CACHE.
#
#   scripts/realmodel.sh [HUGGING_FACE_MODEL]
set -euo pipefail
cd "$(dirname "$0")/.."

repository=${1:-HuggingFaceTB/SmolLM2-360M-Instruct}
cache=${DEBRIEF_MODEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/debrief-realmodel}
weights=$cache/weights/$repository
name=$(basename "$repository" | tr '[:upper:]' '[:lower:]')
ollama=$cache/env/bin/ollama
export OLLAMA_HOST=127.0.0.1:${DEBRIEF_MODEL_PORT:-11535} OLLAMA_MODELS=$cache/models OLLAMA_NO_CLOUD=1

[ -x "$ollama" ] || micromamba create -qy -p "$cache/env" -c conda-forge 'ollama=*=cpu*'
mkdir -p "$weights"
for file in config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors; do
  if [ ! -f "$weights/$file" ]; then
    curl -fsSL -o "$cache/download" "${HF_ENDPOINT:-https://huggingface.co}/$repository/resolve/main/$file"
    mv "$cache/download" "$weights/$file"
  fi
done

HOME=$cache "$ollama" serve >"$cache/server.log" 2>&1 &
server=$!
trap 'kill $server' EXIT
curl -fs -o /dev/null --retry 30 --retry-delay 1 --retry-connrefused "http://$OLLAMA_HOST"

if ! "$ollama" show "$name" >/dev/null 2>&1; then
  # SmolLM2 speaks ChatML. On a busy machine one thread is far faster than several that wait for each other.
  # Ollama's /v1 ignores max_completion_tokens, so the limit on an answer is set here too.
  cat >"$weights/Modelfile" <<'END'
FROM .
TEMPLATE """{{range .Messages}}<|im_start|>{{.Role}}
{{.Content}}<|im_end|>
{{end}}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
PARAMETER num_predict 400
END
  "$ollama" create "$name" --quantize q8_0 -f "$weights/Modelfile" 2>"$cache/create.log" || { tail -n 3 "$cache/create.log"; exit 1; }
fi

DEBRIEF_TEST_MODEL=$name go test -tags realmodel -count=1 -timeout 60m -v -run RealModel ./cmd/debrief
