"""The Partition tab: the rows and the tree's regions, on the plane of two columns."""
