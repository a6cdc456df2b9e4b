"""Fitting and exporting a model. Only the modules that need them import torch and transformers."""
