"""Users' footage and backgrounds, checked, split and cropped."""
