"""The labelling app: routes and plain files over `LabellingJob`."""
