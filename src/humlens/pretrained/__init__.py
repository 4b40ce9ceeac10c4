"""The models that are downloaded rather than shipped. `registry.py` names them, and `model.py` fetches them."""
