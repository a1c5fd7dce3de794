package tools

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/load"
	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/weft/weft/internal/agent"
)

const (
	gibibyte = 1 << 30
	maxDisks = 20
)

// machine names the computer that weft runs on, which is seldom the one that people ask about.
func machine() string {
	name, _ := os.Hostname()
	return cmp.Or(name, "an unnamed machine")
}

func (p *probe) hostFacts(ctx context.Context, _ struct{}) (agent.Result, error) {
	p.note(machine(), "at "+time.Now().UTC().Format(clock)+" UTC", "the operating system's own figures")
	var b strings.Builder
	fmt.Fprintf(&b, "These facts describe %s, the machine that weft itself runs on, and no other; name it in your answer. "+
		"They are one reading, taken now, and show no trend. "+
		"If weft is in a container, disks and processes are the container's, and load and memory are its host's.\n", machine())
	for _, fact := range []struct {
		name string
		read func(context.Context) (string, error)
	}{{"System", systemFacts}, {"Load", loadFacts}, {"Memory", memoryFacts}, {"Disks", diskFacts}, {"Largest processes", processFacts}} {
		text, err := fact.read(ctx)
		if err != nil {
			text = "unknown (" + err.Error() + ")"
		}
		fmt.Fprintf(&b, "%s: %s\n", fact.name, strings.TrimRight(text, "\n"))
	}
	return agent.Result{Text: b.String()}, nil
}

func systemFacts(ctx context.Context) (string, error) {
	platform, _, version, err := host.PlatformInformationWithContext(ctx)
	if err != nil {
		return "", err
	}
	seconds, err := host.UptimeWithContext(ctx)
	return fmt.Sprintf("%s %s (%s/%s), up %v, clock %s UTC", platform, version, runtime.GOOS, runtime.GOARCH,
		time.Duration(seconds)*time.Second, time.Now().UTC().Format(clock)), err
}

func loadFacts(ctx context.Context) (string, error) {
	avg, err := load.AvgWithContext(ctx)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%.2f, %.2f and %.2f over 1, 5 and 15 minutes, on %d CPUs", avg.Load1, avg.Load5, avg.Load15, runtime.NumCPU()), nil
}

func memoryFacts(ctx context.Context) (string, error) {
	m, err := mem.VirtualMemoryWithContext(ctx)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%.1f GiB available of %.1f GiB", float64(m.Available)/gibibyte, float64(m.Total)/gibibyte), nil
}

func diskFacts(ctx context.Context) (string, error) {
	partitions, err := disk.PartitionsWithContext(ctx, false)
	// A container's root is not on a physical device, so it is not listed.
	mounts := []string{"/"}
	for _, partition := range partitions {
		if partition.Fstype != "squashfs" { // read-only images are always full
			mounts = append(mounts, partition.Mountpoint)
		}
	}
	var disks []*disk.UsageStat
	for _, mount := range distinct(mounts) {
		if usage, err := disk.UsageWithContext(ctx, mount); err == nil && usage.Total > 0 {
			disks = append(disks, usage)
		}
	}
	slices.SortStableFunc(disks, func(a, b *disk.UsageStat) int { return cmp.Compare(b.UsedPercent, a.UsedPercent) })
	return "\n" + listing(disks, maxDisks, func(d *disk.UsageStat) string {
		return fmt.Sprintf("  %s %.0f%% full, %.1f GiB used and %.1f GiB available, %.0f%% of inodes used", d.Path, d.UsedPercent, float64(d.Used)/gibibyte, float64(d.Free)/gibibyte, d.InodesUsedPercent)
	}), err
}

// processFacts gives names but not arguments, which may hold passwords.
func processFacts(ctx context.Context) (string, error) {
	processes, err := process.ProcessesWithContext(ctx)
	resident := map[int32]uint64{}
	for _, p := range processes {
		if info, err := p.MemoryInfoWithContext(ctx); err == nil {
			resident[p.Pid] = info.RSS
		}
	}
	slices.SortFunc(processes, func(a, b *process.Process) int { return cmp.Compare(resident[b.Pid], resident[a.Pid]) })
	return "\n" + listing(processes, 8, func(p *process.Process) string {
		name, _ := p.NameWithContext(ctx) // it may have ended since
		return fmt.Sprintf("  %s (pid %d) %d MiB", name, p.Pid, resident[p.Pid]>>20)
	}), err
}
