"""The indexed core: the scan's row engine, told by a k-d index which blocks are worth scoring."""
