package lang

import (
	"slices"

	"github.com/prism/prism/diag"
)

// Channel is the name of an encoding channel.
type Channel string

// The encoding channels.
const (
	X             Channel = "x"
	Y             Channel = "y"
	X2            Channel = "x2"
	Y2            Channel = "y2"
	XOffset       Channel = "xOffset"
	YOffset       Channel = "yOffset"
	XError        Channel = "xError"
	XError2       Channel = "xError2"
	YError        Channel = "yError"
	YError2       Channel = "yError2"
	Theta         Channel = "theta"
	Theta2        Channel = "theta2"
	Radius        Channel = "radius"
	Radius2       Channel = "radius2"
	Longitude     Channel = "longitude"
	Longitude2    Channel = "longitude2"
	Latitude      Channel = "latitude"
	Latitude2     Channel = "latitude2"
	Color         Channel = "color"
	Fill          Channel = "fill"
	Stroke        Channel = "stroke"
	Opacity       Channel = "opacity"
	FillOpacity   Channel = "fillOpacity"
	StrokeOpacity Channel = "strokeOpacity"
	StrokeWidth   Channel = "strokeWidth"
	StrokeDash    Channel = "strokeDash"
	Angle         Channel = "angle"
	Shape         Channel = "shape"
	Time          Channel = "time"
	Detail        Channel = "detail"
	Key           Channel = "key"
	Order         Channel = "order"
	Href          Channel = "href"
	URL           Channel = "url"
	Description   Channel = "description"
	Row           Channel = "row"
	Column        Channel = "column"

	// These four have the suffix because a type has the plain name.
	SizeChannel    Channel = "size"
	TextChannel    Channel = "text"
	TooltipChannel Channel = "tooltip"
	FacetChannel   Channel = "facet"
)

// Encoding holds a view's channels in written order. Its methods may be called on nil.
type Encoding struct {
	At      diag.Pointer
	Entries []Entry
}

// Entry is one channel of an [Encoding]. Only detail, order and tooltip can have other than one definition.
type Entry struct {
	Channel Channel
	Defs    []*ChannelDef
	List    bool // written as an array
}

// All returns the entries in written order.
func (e *Encoding) All() []Entry {
	if e == nil {
		return nil
	}
	return e.Entries
}

// Entry returns a channel's entry, and whether there is one.
func (e *Encoding) Entry(c Channel) (Entry, bool) {
	for _, entry := range e.All() {
		if entry.Channel == c {
			return entry, true
		}
	}
	return Entry{}, false
}

// Defs returns all the definitions of a channel.
func (e *Encoding) Defs(c Channel) []*ChannelDef {
	entry, _ := e.Entry(c)
	return entry.Defs
}

// Get returns the first definition of a channel, or nil.
func (e *Encoding) Get(c Channel) *ChannelDef {
	if defs := e.Defs(c); len(defs) > 0 {
		return defs[0]
	}
	return nil
}

// With returns a copy of e in which the channel has one definition. A channel that is there keeps its place.
func (e *Encoding) With(c Channel, def *ChannelDef) *Encoding {
	return e.WithEntry(Entry{Channel: c, Defs: []*ChannelDef{def}})
}

// WithEntry returns a copy of e that has the entry. A channel that is there keeps its place.
func (e *Encoding) WithEntry(entry Entry) *Encoding {
	out := e.Without()
	if i := slices.IndexFunc(out.Entries, func(x Entry) bool { return x.Channel == entry.Channel }); i >= 0 {
		out.Entries[i] = entry
	} else {
		out.Entries = append(out.Entries, entry)
	}
	return out
}

// Without returns a copy of e that lacks the channels.
func (e *Encoding) Without(channels ...Channel) *Encoding {
	if e == nil {
		return &Encoding{}
	}
	out := &Encoding{At: e.At, Entries: make([]Entry, 0, len(e.Entries)+1)}
	for _, entry := range e.Entries {
		if !slices.Contains(channels, entry.Channel) {
			out.Entries = append(out.Entries, entry)
		}
	}
	return out
}
