"""Long work as durable jobs in the blob store, for the services that have no database."""
