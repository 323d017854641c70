package lang

import "github.com/prism/prism/diag"

// Data says where a view's rows come from. With only a Name, it refers to a named data set.
type Data struct {
	At diag.Pointer
	// Null is set for "data": null, which stops a view from inheriting its parent's.
	Null bool
	Name string
	URL  *Prop[string]
	// Values is inline data: an array, an object, or a string of text in some Format.
	Values Raw
	Format *DataFormat
	// Fields declares the types of inline data.
	Fields []*FieldDecl

	// A catalog table.
	Table, Catalog, Cluster string
	// The version of a table. Snapshot keeps every digit of an id written as a number.
	Ref, AsOf string
	Snapshot  string `kinds:"string number"`

	// Generators.
	Sequence  *Sequence
	Graticule *Graticule
	Sphere    *Sphere
}

// DataFormat says how to read a source.
type DataFormat struct {
	At   diag.Pointer
	Type string
	// Parse gives types by field, such as "number" or "date:'%Y'". Null, for the whole or for a field, turns inference off.
	Parse         *Prop[Dict[*Prop[string]]]
	Delimiter     string
	Property      string
	Feature, Mesh string
	// Filter keeps a mesh's "interior" or "exterior" borders.
	Filter string `enum:"mesh"`

	// Delimited text and workbooks.
	Encoding           string
	Quote              *Prop[string]  // empty for none
	Skip               *Prop[float64] // lines before the header
	SkipLast           *Prop[float64] // rows to leave out at the end
	Header             []string       // names for a file that has none
	Decimal, Thousands *Prop[string]
	Missing            []string // spellings of null
	Sheet              string   `kinds:"string number"`
}

// FieldDecl declares the type of a field of inline data.
type FieldDecl struct {
	At   diag.Pointer
	Name string `spec:",required"`
	Type string `spec:",required" enum:"column"`
}

// Sequence generates the numbers from Start up to, but not including, Stop.
type Sequence struct {
	At          diag.Pointer
	Start, Step *Prop[float64]
	Stop        *Prop[float64] `spec:",required"`
	As          string
}

// Graticule generates meridians and parallels. True is an empty Graticule.
type Graticule struct {
	At                               diag.Pointer
	Null                             bool
	Extent, ExtentMajor, ExtentMinor *Prop[[][]float64] `len:"2 2"`
	Step, StepMajor, StepMinor       *Prop[[]float64]   `len:"2 2"`
	Precision                        *Prop[float64]
}

// Sphere generates the outline of the globe.
type Sphere struct {
	At   diag.Pointer
	Null bool
}
