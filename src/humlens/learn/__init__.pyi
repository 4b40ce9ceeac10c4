from .hierarchy import HierarchicalSOM as HierarchicalSOM
from .som import SelfOrganizingMap as SelfOrganizingMap
from .splitting import Stopping as Stopping
from .tree import ClassificationTree as ClassificationTree
from .tree_plot import draw_tree as draw_tree
