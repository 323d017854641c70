package lang

import (
	"reflect"
	"testing"
)

func TestMerge(t *testing.T) {
	base := &ChannelDef{Type: Nominal, Title: Of(Text{"a"}), Layout: Layout{Columns: Of(2.0)}}
	over := &ChannelDef{Title: Null[Text](), Layout: Layout{Bounds: Of("flush")}}
	want := &ChannelDef{Type: Nominal, Title: Null[Text](), Layout: Layout{Bounds: Of("flush"), Columns: Of(2.0)}}
	if got := Merge(base, over); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if !base.Title.Has() || over.Type != "" || Merge(base, nil) != base || Merge(nil, over) != over {
		t.Error("an argument was changed or copied")
	}
}
