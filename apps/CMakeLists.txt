# Each folder is also a project of its own. The tests build starter/ and rules/ from a package.
