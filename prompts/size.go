package prompts

import "unicode/utf8"

// BytesPerToken errs on the low side, as code and Chinese do, so that a budget is not overrun.
const BytesPerToken = 3

// Tokens estimates the length of a text.
func Tokens(text string) int { return (len(text) + BytesPerToken - 1) / BytesPerToken }

// Cut stands where Clip left something out.
const Cut = " […] "

// Clip returns at most limit bytes of text: its start and its end, where the request and the result usually are.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	kept := limit - len(Cut)
	if kept <= 0 {
		return ""
	}
	head, tail := kept*2/3, len(text)-kept/3
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + Cut + text[tail:]
}
