package tools

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// Check tries every provider at once.
func (r *Registry) Check(ctx context.Context) []Status {
	statuses := slices.Concat(InParallel(r.providers, func(p Provider) []Status { return p.Check(ctx) })...)
	for i, s := range statuses {
		statuses[i].Detail = r.Redact(s.Detail)
		if s.Err != nil {
			statuses[i].Err = errors.New(r.Redact(s.Err.Error()))
		}
	}
	return statuses
}

// Review returns what is amiss between the experts and the providers' configuration. It contacts nothing.
func (r *Registry) Review(experts []Selection) (statuses []Status) {
	for _, p := range r.providers {
		if reviewer, ok := p.(Reviewer); ok {
			statuses = append(statuses, reviewer.Review(experts)...)
		}
	}
	return statuses
}

// ServersOf names the servers that an expert has without its file naming them. It contacts nothing.
func (r *Registry) ServersOf(expert string) (names []string) {
	for _, p := range r.providers {
		if lister, ok := p.(ServerLister); ok {
			names = append(names, lister.ServersOf(expert)...)
		}
	}
	return names
}

// Reload reads the providers' files now, and reports what is wrong with them.
// Resolve also notices a change by itself.
func (r *Registry) Reload() (err error) {
	for _, p := range r.providers {
		if reloader, ok := p.(Reloader); ok {
			err = errors.Join(err, reloader.Reload())
		}
	}
	return err
}

// Reconnect drops every connection, which restarts the MCP servers that weft runs, and then does a Check.
func (r *Registry) Reconnect(ctx context.Context) []Status {
	for _, p := range r.providers {
		if reconnecter, ok := p.(Reconnecter); ok {
			reconnecter.Reconnect()
		}
	}
	return r.Check(ctx)
}

// InParallel runs a check on each item at once, and returns the results in order.
func InParallel[T, R any](items []T, check func(T) R) []R {
	results := make([]R, len(items))
	var wg sync.WaitGroup
	for i, item := range items {
		wg.Go(func() { results[i] = check(item) })
	}
	wg.Wait()
	return results
}
