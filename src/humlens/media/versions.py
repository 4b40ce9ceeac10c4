"""The versions of what the quick pass reads.

Raise one along with a fix, and the next scan reads every file that it concerns again. That keeps all that people have
said of those documents, and analyses none of them again.
"""

READERS = {"photo": 2, "audio": 3, "midi": 2, "video": 3, "text": 2}
"""For each module of `readers`: its metadata and its hash of the content."""

SIDECARS = 2
THUMBNAILS = 1
