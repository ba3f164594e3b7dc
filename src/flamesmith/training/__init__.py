"""Resumable training of the generators and the upscaler, and sampling from them."""
