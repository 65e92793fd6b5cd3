//! Which files make up a workspace, and their text. The one walker and the one reader.
