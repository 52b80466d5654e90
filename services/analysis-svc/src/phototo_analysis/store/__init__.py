"""Datasets and their results in the blob store, which is all that replicas share.

No file is ever changed. A change writes new files, and then replaces the dataset's manifest by a
conditional write. A result belongs to one version, so it never goes stale.
"""
