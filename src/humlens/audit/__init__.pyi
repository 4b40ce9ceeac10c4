from .examination import examine as examine
from .findings import Audit as Audit
from .page import to_html as to_html
