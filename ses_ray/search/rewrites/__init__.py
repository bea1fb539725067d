"""Rewrites that shorten a trained network. Each is refitted, and kept only under an error bound."""
