# shellcheck shell=bash
# Real model servers and weights, downloaded once. Each function exports where its download lies.

REAL_MODELS=$CACHE/real-models

# Each gets a prefix of its own: Ollama crashes when it finds llama.cpp's libraries.
install_server() {
  [[ ! -x $2 ]] || return 0
  has micromamba || fail "Installing $1 needs micromamba: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
  echo "Installing $1 from conda-forge." >&2
  micromamba create --yes --quiet --prefix "$REAL_MODELS/$1" --override-channels --channel conda-forge "$1=*=cpu*" >&2
}

install_ollama() {
  export BOBBIN_OLLAMA=$REAL_MODELS/ollama/bin/ollama
  install_server ollama "$BOBBIN_OLLAMA"
}

install_llama_server() {
  export BOBBIN_LLAMA_SERVER=$REAL_MODELS/llama.cpp/bin/llama-server
  install_server llama.cpp "$BOBBIN_LLAMA_SERVER"
}

download_weights() {
  export BOBBIN_WEIGHTS=$REAL_MODELS/${1#*/}
  local file
  for file in {config,generation_config,special_tokens_map,tokenizer,tokenizer_config}.json model.safetensors; do
    [[ ! -f $BOBBIN_WEIGHTS/$file ]] || continue
    echo "Downloading $file of $1." >&2
    curl --fail --location --progress-bar --create-dirs --output "$BOBBIN_WEIGHTS/$file.part" \
      "https://huggingface.co/$1/resolve/main/$file"
    mv "$BOBBIN_WEIGHTS/$file.part" "$BOBBIN_WEIGHTS/$file"
  done
}
