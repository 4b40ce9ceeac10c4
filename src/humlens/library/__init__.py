"""`Library`, the one door to everything. Each module here holds its methods on one topic."""

from humlens.library.accounts import Accounts
from humlens.library.browsing import Browsing
from humlens.library.collecting import Collecting
from humlens.library.exchanging import Exchanging
from humlens.library.extending import Extending
from humlens.library.forgetting import Forgetting
from humlens.library.indexing import Indexing
from humlens.library.keying import Keying
from humlens.library.maintaining import Maintaining
from humlens.library.melodies import Melodies
from humlens.library.placing import Placing
from humlens.library.reasoning import Reasoning
from humlens.library.scenery import Scenery
from humlens.library.searching import Searching
from humlens.library.sharing import Sharing
from humlens.library.showing import Showing
from humlens.library.teaching import Teaching
from humlens.library.undoing import Undoing
from humlens.library.viewing import Viewing


class Library(
    Accounts,
    Browsing,
    Collecting,
    Forgetting,
    Indexing,
    Keying,
    Maintaining,
    Melodies,
    Teaching,
    Placing,
    Scenery,
    Searching,
    Sharing,
    Viewing,
    Showing,
    Exchanging,
    Extending,
    Reasoning,
    Undoing,
):
    """A library in a folder, which is created on first use. Every call acts as one user.

    A document is named by its id or by the path of one of its files. Threads may share one `Library`.
    """
