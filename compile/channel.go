package compile

import (
	"slices"

	"github.com/prism/prism/spec"
)

func oneOf[T comparable](v T, list ...T) bool { return slices.Contains(list, v) }

// scaleChannels lists the channels that have a scale, each after those that its range depends on.
var scaleChannels = [...]spec.Channel{
	spec.X, spec.Y, spec.Theta, spec.Radius, spec.XOffset, spec.YOffset,
	spec.Color, spec.Fill, spec.Stroke, spec.Opacity, spec.FillOpacity, spec.StrokeOpacity,
	spec.StrokeWidth, spec.StrokeDash, spec.SizeChannel, spec.Angle, spec.Shape,
}

// unitChannels lists a unit's channels in the order that Vega-Lite visits them, which shows in tooltips.
var unitChannels = [...]spec.Channel{
	spec.X, spec.Y, spec.X2, spec.Y2, spec.Theta, spec.Theta2, spec.Radius, spec.Radius2, spec.XOffset, spec.YOffset,
	spec.Longitude, spec.Longitude2, spec.Latitude, spec.Latitude2,
	spec.Color, spec.Fill, spec.Stroke, spec.Time, spec.Opacity, spec.FillOpacity, spec.StrokeOpacity,
	spec.StrokeWidth, spec.StrokeDash, spec.SizeChannel, spec.Angle, spec.Shape,
	spec.Order, spec.TextChannel, spec.Detail, spec.Key, spec.TooltipChannel, spec.Href, spec.URL, spec.Description,
}

func hasScale(ch spec.Channel) bool { return slices.Contains(scaleChannels[:], ch) }
func isXY(ch spec.Channel) bool     { return ch == spec.X || ch == spec.Y }
func isPolar(ch spec.Channel) bool  { return ch == spec.Theta || ch == spec.Radius }
func isOffset(ch spec.Channel) bool { return ch == spec.XOffset || ch == spec.YOffset }
func isColor(ch spec.Channel) bool  { return oneOf(ch, spec.Color, spec.Fill, spec.Stroke) }

func isGeo(ch spec.Channel) bool {
	return oneOf(ch, spec.Longitude, spec.Latitude, spec.Longitude2, spec.Latitude2)
}

func isFacet(ch spec.Channel) bool { return oneOf(ch, spec.Row, spec.Column, spec.FacetChannel) }

// isPosition reports whether the channel says where a mark is, rather than how it looks or what it means.
func isPosition(ch spec.Channel) bool {
	return isXY(primary(ch)) || isPolar(primary(ch)) || isOffset(ch) || isGeo(ch)
}

// hasDiscreteRange reports whether the channel's values cannot be blended.
func hasDiscreteRange(ch spec.Channel) bool { return ch == spec.Shape || ch == spec.StrokeDash }

var rangeChannels = [...][2]spec.Channel{
	{spec.X, spec.X2}, {spec.Y, spec.Y2}, {spec.Theta, spec.Theta2}, {spec.Radius, spec.Radius2},
	{spec.Longitude, spec.Longitude2}, {spec.Latitude, spec.Latitude2},
}

// primary returns x for x2, and so on. Any other channel is its own.
func primary(ch spec.Channel) spec.Channel {
	for _, pair := range rangeChannels {
		if pair[1] == ch {
			return pair[0]
		}
	}
	return ch
}

// secondary returns x2 for x, and so on, or "".
func secondary(ch spec.Channel) spec.Channel {
	for _, pair := range rangeChannels {
		if pair[0] == ch {
			return pair[1]
		}
	}
	return ""
}

// offsetOf returns xOffset for x, yOffset for y, or "".
func offsetOf(ch spec.Channel) spec.Channel {
	switch ch {
	case spec.X:
		return spec.XOffset
	case spec.Y:
		return spec.YOffset
	}
	return ""
}

// offsetFrom returns x for xOffset, and y for yOffset.
func offsetFrom(ch spec.Channel) spec.Channel {
	if ch == spec.XOffset {
		return spec.X
	}
	return spec.Y
}

// across returns the other coordinate: y for x, radius for theta.
func across(ch spec.Channel) spec.Channel {
	switch ch {
	case spec.X:
		return spec.Y
	case spec.Y:
		return spec.X
	case spec.Theta:
		return spec.Radius
	}
	return spec.Theta
}

// takesChannel reports whether a type of mark has any use for a channel.
func takesChannel(mark string, ch spec.Channel, primaryIsBinned bool) bool {
	switch ch {
	case spec.X, spec.Y, spec.XOffset, spec.YOffset, spec.Longitude, spec.Latitude:
		return mark != "geoshape"
	case spec.X2, spec.Y2, spec.Longitude2, spec.Latitude2:
		return oneOf(mark, "area", "bar", "image", "rect", "rule") ||
			primaryIsBinned && oneOf(mark, "circle", "point", "square", "tick", "line", "trail")
	case spec.SizeChannel:
		return oneOf(mark, "point", "tick", "rule", "circle", "square", "bar", "text", "line", "trail")
	case spec.StrokeDash:
		return oneOf(mark, "line", "point", "tick", "rule", "circle", "square", "bar", "geoshape")
	case spec.Shape:
		return mark == "point" || mark == "geoshape"
	case spec.TextChannel:
		return mark == "text"
	case spec.Angle:
		return oneOf(mark, "point", "square", "text")
	case spec.URL:
		return mark == "image"
	case spec.Theta, spec.Radius:
		return mark == "text" || mark == "arc"
	case spec.Theta2, spec.Radius2:
		return mark == "arc"
	}
	return true
}
