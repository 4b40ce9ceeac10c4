"""Reading the words that are written in a picture, with PaddleOCR's PP-OCRv6 networks."""
