"""Batched symbolic networks, their residuals and their optimisers, in torch on any device."""
