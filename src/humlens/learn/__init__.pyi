from .hierarchy import HierarchicalSOM as HierarchicalSOM
from .som import SelfOrganizingMap as SelfOrganizingMap
