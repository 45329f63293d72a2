"""Downloads a SmolLM2 model and writes it as 8-bit GGUF: make_gguf.py REPOSITORY OUTPUT.

llama.cpp's own converter needs torch and is not in its conda-forge package.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 - teaches numpy the bfloat16 in which the weights are stored
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

EIGHT_BIT = gguf.GGMLQuantizationType.Q8_0
FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def describe_network(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def describe_vocabulary(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    by_number = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    control = {token["id"] for token in tokenizer["added_tokens"]}
    numbers = range(len(by_number))
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_number[number] for number in numbers])
    writer.add_token_types([gguf.TokenType.CONTROL if n in control else gguf.TokenType.NORMAL for n in numbers])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def pair_rotary_rows(weights, head_size):
    """Transformers rotates a head's row i with row i + half; llama.cpp rotates neighbouring rows."""
    half = head_size // 2
    heads = range(0, len(weights), head_size)
    return weights[[head + row + offset for head in heads for row in range(half) for offset in (0, half)]]


def add_weights(writer, config, path):
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, stored in load_file(path).items():
        weights = stored.astype(np.float32)
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            weights = pair_rotary_rows(weights, config["hidden_size"] // config["num_attention_heads"])
        new_name = names.get_name(name.removesuffix(".weight")) + ".weight"
        if weights.ndim == 1:
            writer.add_tensor(new_name, weights)
        else:
            writer.add_tensor(new_name, gguf.quantize(weights, EIGHT_BIT), raw_dtype=EIGHT_BIT)


def main(repository, output):
    folder = Path(output).parent / "download"
    for name in FILES:
        hf_hub_download(repository, name, local_dir=folder)
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(output, "llama")
    describe_network(writer, config)
    describe_vocabulary(writer, folder)
    add_weights(writer, config, folder / "model.safetensors")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
