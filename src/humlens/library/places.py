"""The map of the world, trips, and this day in earlier years."""

from datetime import date

from humlens import services
from humlens.catalogue.geography.positions import largest_towns
from humlens.errors import UsageError
from humlens.library.topic import Topic
from humlens.model.places import Anniversary, Outlines, TileServer, Town, Trip, WorldMap
from humlens.search.browse import memories
from humlens.search.fields.places import area_of

_MOST_TOWNS = 1500


class Places(Topic):
    def world_map(self, query: str | None = None, *, area: str | None = None, zoom: int | None = None) -> WorldMap:
        """Cluster the positions of a query's confident hits.

        Args:
            query: Words and fields, as `find` takes them.
            area: Only those between these edges, as in `50.9,3.5,51.2,4`: south, west, north and east.
            zoom: From 0, where the world is 256 pixels wide, to 20. A cluster spans about 64 pixels. The default
                cuts the area into about 16 each way, and a zoom that would cut it into more than 128 is lowered.

        Returns:
            The clusters, each with the query that lists it.
        """
        from humlens.search.browse.world import MOST_ZOOM, world_map

        if zoom is not None and not 0 <= zoom <= MOST_ZOOM:
            raise UsageError(f"A zoom is from 0 to {MOST_ZOOM}.")
        with self.session.db.read():
            return world_map(self.session.scope(), query or "", area_of(area) if area else None, zoom)

    def trips(self) -> list[Trip]:
        """Find the times away from home, from the dates and positions of pictures.

        Returns:
            The trips, the latest first, each with the query that lists it.
        """
        with self.session.db.read():
            return memories.trips(self.session.scope())

    def on_this_day(self, day: date | str | None = None) -> list[Anniversary]:
        """Find the pictures of the same day in earlier years.

        Args:
            day: Such as `2024-12-25`. The default is today on this machine.

        Returns:
            The years that have any, the latest first, each with the query that lists them.
        """
        try:
            today = date.fromisoformat(str(day or date.today())[: len("2024-12-25")])
        except ValueError:
            raise UsageError(f"'{str(day)[:60]}' is not a day. Write the year first, as in 2024-12-25.") from None
        with self.session.db.read():
            return memories.on_this_day(self.session.scope(), today)

    def outlines(self, area: str) -> Outlines:
        """Give what the page draws its map from, so that it asks no other host.

        Args:
            area: Its south, west, north and east edges. The smaller it is, the finer are the borders.

        Returns:
            Coasts, borders, and the 1,500 largest towns.
        """
        from humlens.catalogue.geography import outlines

        edges = area_of(area)
        towns = [Town(*town) for town in largest_towns(edges, _MOST_TOWNS)]
        return Outlines(outlines.land(edges), outlines.island_waters(edges), outlines.borders(edges), towns)

    def tile_server(self) -> TileServer | None:
        """Tell where the detailed map comes from.

        Returns:
            None, unless an administrator has named a server.
        """
        return services.tiles.server(self.session)

    def use_tile_server(self, address: str | None, *, credit: str = "") -> None:
        """Name the server of a detailed map, for all users. That takes an administrator.

        Args:
            address: Such as `https://tiles.example/{z}/{x}/{y}.png`. None goes back to the outlines alone.
            credit: What the server's terms ask to be shown on the map.
        """
        services.tiles.use(self.session, address, credit)

    def tile(self, zoom: int, column: int, row: int) -> tuple[str, bytes]:
        """Fetch one tile from the tile server.

        Args:
            zoom: At zoom 0 the world is one tile, and each further one cuts a tile into four.
            column: From 0 in the west.
            row: From 0 in the north.

        Returns:
            Its media type and its bytes.
        """
        return services.tiles.fetch(self.session, zoom, column, row)
