package compile

import (
	"slices"

	"github.com/prism/prism/internal/lang"
)

func oneOf[T comparable](v T, list ...T) bool { return slices.Contains(list, v) }

// scaleChannels lists the channels that have a scale, each after those that its range depends on.
var scaleChannels = [...]lang.Channel{
	lang.X, lang.Y, lang.Theta, lang.Radius, lang.XOffset, lang.YOffset,
	lang.Color, lang.Fill, lang.Stroke, lang.Opacity, lang.FillOpacity, lang.StrokeOpacity,
	lang.StrokeWidth, lang.StrokeDash, lang.SizeChannel, lang.Angle, lang.Shape,
}

// unitChannels lists a unit's channels in the order that Vega-Lite visits them, which shows in tooltips.
var unitChannels = [...]lang.Channel{
	lang.X, lang.Y, lang.X2, lang.Y2, lang.Theta, lang.Theta2, lang.Radius, lang.Radius2, lang.XOffset, lang.YOffset,
	lang.Longitude, lang.Longitude2, lang.Latitude, lang.Latitude2,
	lang.Color, lang.Fill, lang.Stroke, lang.Time, lang.Opacity, lang.FillOpacity, lang.StrokeOpacity,
	lang.StrokeWidth, lang.StrokeDash, lang.SizeChannel, lang.Angle, lang.Shape,
	lang.Order, lang.TextChannel, lang.Detail, lang.Key, lang.TooltipChannel, lang.Href, lang.URL, lang.Description,
}

func hasScale(ch lang.Channel) bool { return slices.Contains(scaleChannels[:], ch) }
func isXY(ch lang.Channel) bool     { return ch == lang.X || ch == lang.Y }
func isPolar(ch lang.Channel) bool  { return ch == lang.Theta || ch == lang.Radius }
func isOffset(ch lang.Channel) bool { return ch == lang.XOffset || ch == lang.YOffset }
func isColor(ch lang.Channel) bool  { return oneOf(ch, lang.Color, lang.Fill, lang.Stroke) }

func isGeo(ch lang.Channel) bool {
	return oneOf(ch, lang.Longitude, lang.Latitude, lang.Longitude2, lang.Latitude2)
}

func isFacet(ch lang.Channel) bool { return oneOf(ch, lang.Row, lang.Column, lang.FacetChannel) }

// isPosition reports whether the channel says where a mark is, rather than how it looks or what it means.
func isPosition(ch lang.Channel) bool {
	return isXY(primary(ch)) || isPolar(primary(ch)) || isOffset(ch) || isGeo(ch)
}

// hasDiscreteRange reports whether the channel's values cannot be blended.
func hasDiscreteRange(ch lang.Channel) bool { return ch == lang.Shape || ch == lang.StrokeDash }

var rangeChannels = [...][2]lang.Channel{
	{lang.X, lang.X2}, {lang.Y, lang.Y2}, {lang.Theta, lang.Theta2}, {lang.Radius, lang.Radius2},
	{lang.Longitude, lang.Longitude2}, {lang.Latitude, lang.Latitude2},
}

// primary returns x for x2, and so on. Any other channel is its own.
func primary(ch lang.Channel) lang.Channel {
	for _, pair := range rangeChannels {
		if pair[1] == ch {
			return pair[0]
		}
	}
	return ch
}

// secondary returns x2 for x, and so on, or "".
func secondary(ch lang.Channel) lang.Channel {
	for _, pair := range rangeChannels {
		if pair[0] == ch {
			return pair[1]
		}
	}
	return ""
}

// offsetOf returns xOffset for x, yOffset for y, or "".
func offsetOf(ch lang.Channel) lang.Channel {
	switch ch {
	case lang.X:
		return lang.XOffset
	case lang.Y:
		return lang.YOffset
	}
	return ""
}

// offsetFrom returns x for xOffset, and y for yOffset.
func offsetFrom(ch lang.Channel) lang.Channel {
	if ch == lang.XOffset {
		return lang.X
	}
	return lang.Y
}

// across returns the other coordinate: y for x, radius for theta.
func across(ch lang.Channel) lang.Channel {
	switch ch {
	case lang.X:
		return lang.Y
	case lang.Y:
		return lang.X
	case lang.Theta:
		return lang.Radius
	}
	return lang.Theta
}
