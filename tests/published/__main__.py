"""`python -m tests.published` writes all that is generated from the contracts anew.

It keeps the schemas' committed copy if the new ones would break a client, unless `--allow-breaks`.
"""

import sys

from tests.published import client_methods, compatibility, reference_page

client_methods.FILE.write_text(client_methods.source(), "utf-8")
reference_page.PAGE.write_text(reference_page.text(), "utf-8")
if sys.argv[1:] != ["--allow-breaks"] and (breaks := compatibility.breaks_since_the_copy()):
    sys.exit(compatibility.complaint(breaks))
compatibility.write_documents(compatibility.COPY)
