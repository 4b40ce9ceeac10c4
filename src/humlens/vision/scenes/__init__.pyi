from .labelling import label_scene as label_scene
from .models import SceneModel as SceneModel
from .scene import Scene as Scene
from .training import train_scenes as train_scenes
