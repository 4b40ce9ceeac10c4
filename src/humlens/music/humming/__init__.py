"""Query by melody (dissertation 3.2.3): the passages of stored tunes that a hum, a tune or typed notes match."""
