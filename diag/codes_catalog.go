package diag

// Codes of the catalog. A table that does not exist is [DataNotFound].
const (
	// CatalogUnreachable: the key-value store or the bucket did not answer.
	CatalogUnreachable Code = "PRISM_CATALOG_UNREACHABLE"
	// CatalogBroken: something stored is damaged, missing, or of a later version.
	CatalogBroken Code = "PRISM_CATALOG_BROKEN"
	// CatalogName: a table, cluster, function or partition cannot have that name.
	CatalogName Code = "PRISM_CATALOG_NAME"
	// CatalogExists: there is already a table of that name.
	CatalogExists Code = "PRISM_CATALOG_EXISTS"
	// CatalogSchema: columns or values do not fit the table's.
	CatalogSchema Code = "PRISM_CATALOG_SCHEMA"
	// CatalogRounded: values were stored with less detail than they came with.
	CatalogRounded Code = "PRISM_CATALOG_ROUNDED"
	// CatalogBusy: another process holds a lock or keeps winning the commit. Nothing was changed.
	CatalogBusy Code = "PRISM_CATALOG_BUSY"
	// CatalogUncertain: the store stopped answering during a commit, which may or may not have been made.
	CatalogUncertain Code = "PRISM_CATALOG_UNCERTAIN"
	// CatalogNotEmpty: a new catalog would lie on top of another, or of what one left.
	CatalogNotEmpty Code = "PRISM_CATALOG_NOT_EMPTY"
	// CatalogBackup: a backup cannot be written, found or trusted.
	CatalogBackup Code = "PRISM_CATALOG_BACKUP"
	// CatalogLocked: a function is locked by another owner.
	CatalogLocked Code = "PRISM_CATALOG_LOCKED"
)
