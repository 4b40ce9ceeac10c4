"""The world, without the network: what lies at a position, what a name can mean, and the outlines for a map.

Nothing here knows of a library. Towns are GeoNames' (geonames.org, CC BY 4.0), and borders OpenStreetMap's (ODbL).
"""
