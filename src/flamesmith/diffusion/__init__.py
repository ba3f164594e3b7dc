"""DDPM's equations and samplers, apart from any network."""
