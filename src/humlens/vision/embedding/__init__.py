"""SigLIP 2, which maps pictures and words into one space, run on onnxruntime."""

DIMENSIONS = 768
