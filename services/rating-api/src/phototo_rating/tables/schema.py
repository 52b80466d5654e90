"""The one schema, to which each module of this folder adds."""

from sqlalchemy import Column, ForeignKey, Integer, MetaData

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "fk": "%(table_name)s_%(column_0_name)s_fk",
        "uq": "%(table_name)s_%(column_0_N_name)s_uq",
        "ix": "%(table_name)s_%(column_0_N_name)s_ix",
    }
)


def owner(name: str, table: str, *, primary_key: bool = False, index: bool = False) -> Column[int]:
    """A reference to the row with which this one is deleted."""
    reference = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return Column(name, Integer, reference, nullable=False, primary_key=primary_key, index=index)
