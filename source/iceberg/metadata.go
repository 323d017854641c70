package iceberg

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
)

// metadata is a table's metadata file. Once parsed, the fields of version 1 have been moved to their successors.
type metadata struct {
	FormatVersion int             `json:"format-version"`
	UUID          string          `json:"table-uuid"`
	Location      string          `json:"location"`
	Updated       int64           `json:"last-updated-ms"`
	Schemas       []*schema       `json:"schemas"`
	SchemaID      int             `json:"current-schema-id"`
	Specs         []partitionSpec `json:"partition-specs"`
	SpecID        int             `json:"default-spec-id"`
	Properties    properties      `json:"properties"`
	Current       *int64          `json:"current-snapshot-id"`
	Snapshots     []snapshot      `json:"snapshots"`
	Log           []struct {
		ID     int64 `json:"snapshot-id"`
		Millis int64 `json:"timestamp-ms"`
	} `json:"snapshot-log"`
	Refs map[string]struct {
		ID   int64  `json:"snapshot-id"`
		Type string `json:"type"`
	} `json:"refs"`

	OnlySchema *schema          `json:"schema"`
	OnlySpec   []partitionField `json:"partition-spec"`

	byID   map[int64]*snapshot
	fields map[int]column // of every schema, as each was last defined
}

type snapshot struct {
	ID        int64    `json:"snapshot-id"`
	Parent    *int64   `json:"parent-snapshot-id"`
	Millis    int64    `json:"timestamp-ms"`
	List      string   `json:"manifest-list"`
	Manifests []string `json:"manifests"` // instead of a list, in early tables
	SchemaID  *int     `json:"schema-id"`
	KeyID     string   `json:"key-id"`
	Summary   struct {
		Operation   string          `json:"operation"`
		Records     json.RawMessage `json:"total-records"`
		DataFiles   json.RawMessage `json:"total-data-files"`
		DeleteFiles json.RawMessage `json:"total-delete-files"`

		AddedDataFiles   json.RawMessage `json:"added-data-files"`
		AddedDeleteFiles json.RawMessage `json:"added-delete-files"`
	} `json:"summary"`
}

// total returns a number of a snapshot's summary, or -1.
func total(raw json.RawMessage) (n int64) {
	if _, err := fmt.Sscan(string(bytes.Trim(raw, `"`)), &n); err != nil {
		return -1
	}
	return n
}

type partitionSpec struct {
	ID     int              `json:"spec-id"`
	Fields []partitionField `json:"fields"`
}

type partitionField struct {
	Name      string    `json:"name"`
	Source    int       `json:"source-id"`
	Sources   []int     `json:"source-ids"`
	Transform transform `json:"transform"`
}

const newestFormat = 3

func unsupported(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.SourceFormat, "", format, args...)
}

func encrypted(name string) error {
	return unsupported("%q is encrypted, and encryption is not supported", name).WithHint("chart an unencrypted copy, or query the table through an engine that holds its keys")
}

// parseMetadata returns a diagnostic for what is refused, and a plain error for damage.
func parseMetadata(name string, data []byte, lim limits.Limits) (*metadata, error) {
	if bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		most := min(lim.Get(limits.Memory), max(limits.ExpansionFloor, int64(len(data))*lim.Get(limits.Expansion)))
		z, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(z, most+1))
		}
		if err != nil {
			return nil, err
		} else if int64(len(data)) > most {
			return nil, errors.New("it grows past the limits on memory or expansion")
		}
	}
	m := &metadata{}
	err := json.Unmarshal(data, m)
	switch {
	case m.FormatVersion > newestFormat: // which may be why it did not decode
		return nil, unsupported("%q has Iceberg format version %d, and only versions 1 to %d can be read", name, m.FormatVersion, newestFormat).
			WithHint("use a newer Prism, or a copy of the table in an older version")
	case err != nil:
		return nil, err
	case m.FormatVersion < 1:
		return nil, errors.New("it has no format-version")
	case m.Properties["encryption.key-id"] != "":
		return nil, encrypted(name)
	}
	return m, m.settle()
}

func (m *metadata) settle() error {
	if len(m.Schemas) == 0 && m.OnlySchema != nil {
		m.Schemas, m.SchemaID = []*schema{m.OnlySchema}, m.OnlySchema.ID
	}
	if len(m.Specs) == 0 {
		m.Specs = []partitionSpec{{ID: m.SpecID, Fields: m.OnlySpec}}
	}
	for _, spec := range m.Specs {
		for i := range spec.Fields {
			if f := &spec.Fields[i]; len(f.Sources) == 1 {
				f.Source = f.Sources[0]
			}
		}
	}
	if slices.Contains(m.Schemas, nil) || m.schema(m.SchemaID) == nil {
		return fmt.Errorf("it lacks its current schema, %d", m.SchemaID)
	}
	m.byID = make(map[int64]*snapshot, len(m.Snapshots))
	for i := range m.Snapshots {
		m.byID[m.Snapshots[i].ID] = &m.Snapshots[i]
	}
	if main, ok := m.Refs["main"]; ok && m.Current == nil {
		m.Current = &main.ID
	}
	if m.Current != nil && *m.Current == -1 {
		m.Current = nil
	}
	if m.Current != nil && m.byID[*m.Current] == nil {
		return fmt.Errorf("it lacks its current snapshot, %d", *m.Current)
	}
	return m.buildSchemas()
}

func (m *metadata) schema(id int) *schema {
	for _, s := range m.Schemas {
		if s.ID == id {
			return s
		}
	}
	return nil
}

func (m *metadata) spec(id int) *partitionSpec {
	for i := range m.Specs {
		if m.Specs[i].ID == id {
			return &m.Specs[i]
		}
	}
	return nil
}

// snapshot returns nil for nil, and for a snapshot that has expired.
func (m *metadata) snapshot(id *int64) *snapshot {
	if id == nil {
		return nil
	}
	return m.byID[*id]
}
