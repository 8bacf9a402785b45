"""Records how a repository delivers, proposes one small fix for the worst trend, and checks whether it helped."""
