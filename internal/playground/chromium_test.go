package playground_test

import (
	"testing"

	"github.com/weft/weft/internal/convtest"
	"github.com/weft/weft/internal/modelsim"
)

func TestInChromium(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{Rules: []modelsim.Rule{{Reply: modelsim.Say("## Hi\n\nIt is **fine** `x`.\n\n| a | b |\n|--|--:|\n| 1 | 2 |\n\n- one\n- two")}}})
	b := openBrowser(t, serve(t, w, ""))
	b.see("h1", "Meet weft")
	b.shoot("welcome")
	b.send("compose", "/weft help")
	b.see("article", "Only visible")
	b.send("compose", "@weft hello")
	b.see("#thread .bot", "two")
	b.shoot("mention")
}
