"""Meta's DINOv2-small weights (Oquab et al. 2023), loaded into timm's Vision Transformer."""

import torch
from safetensors.torch import load_file
from torch import nn

REPOSITORY = "facebook/dinov2-small"
PATCH = 14
RENAMED = {
    "embeddings.cls_token": "cls_token",
    "embeddings.position_embeddings": "pos_embed",
    "embeddings.patch_embeddings.projection": "patch_embed.proj",
    "encoder.layer": "blocks",
    "attention.output.dense": "attn.proj",
    "layer_scale1.lambda1": "ls1.gamma",
    "layer_scale2.lambda1": "ls2.gamma",
    "layernorm": "norm",
}


def load_dinov2(side: int) -> nn.Module:
    """The network from images of `side` pixels to their class tokens, (N, 384)."""
    import timm
    from huggingface_hub import hf_hub_download
    from timm.layers import resample_abs_pos_embed

    published = load_file(hf_hub_download(REPOSITORY, "model.safetensors"))
    tensors = {}
    for name, tensor in published.items():
        if ".query." in name:
            parts = [published[name.replace("query", role)] for role in ("query", "key", "value")]
            tensors[name.replace("attention.attention.query", "attn.qkv")] = torch.cat(parts)
        elif not any(skipped in name for skipped in (".key.", ".value.", "mask_token")):
            tensors[name] = tensor
    for old, new in RENAMED.items():
        tensors = {name.replace(old, new): tensor for name, tensor in tensors.items()}
    grid = [side // PATCH] * 2
    tensors["pos_embed"] = resample_abs_pos_embed(tensors["pos_embed"], grid, antialias=False)
    network = timm.create_model("vit_small_patch14_dinov2", img_size=side)
    network.load_state_dict(tensors)
    return network
