"""The short form that a person would write. Every rewrite is an identity where the expression is real."""
