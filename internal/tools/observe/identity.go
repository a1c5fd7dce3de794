package observe

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/prometheus/common/model"
)

// A place is where a service runs. A part that is not known is empty.
type place struct{ server, cluster, environment, namespace string }

func (p place) parts() []string { return []string{p.server, p.cluster, p.environment, p.namespace} }

// likeness counts the parts in which two places are the same. It is negative if they contradict each other.
func (p place) likeness(other place) (same int) {
	theirs := other.parts()
	for i, part := range p.parts() {
		switch {
		case part == theirs[i]:
			same++
		case part != "" && theirs[i] != "":
			return -1
		}
	}
	return same
}

// An identity tells a service from those of the same name elsewhere.
type identity struct {
	place
	name string
}

func (id identity) compare(other identity) int {
	return cmp.Or(cmp.Compare(id.name, other.name), slices.Compare(id.parts(), other.parts()))
}

// labels are those that may hold one thing, best first.
type labels []string

// placeholders are label values that stand for no service in particular.
var placeholders = []string{"", "unknown", "kubernetes-pods", "kubernetes-service-endpoints"}

// in returns the first of the labels that m has, and its value.
func (l labels) in(m model.Metric) (label, value string) {
	for _, label := range l {
		if value := string(m[model.LabelName(label)]); !slices.Contains(placeholders, value) {
			return label, value
		}
	}
	return "", ""
}

func (l labels) value(m model.Metric) string {
	_, value := l.in(m)
	return value
}

// among returns those of the labels that any of the series has.
func (l labels) among(found []series) (present labels) {
	for _, label := range distinct(l) {
		if slices.ContainsFunc(found, func(s series) bool { return s.label(label) != "" }) {
			present = append(present, label)
		}
	}
	return present
}

func (l labels) String() string { return strings.Join(distinct(l), ", ") }

// The labels that mean the same in every convention.
var (
	clusterLabels     = labels{"cluster", "k8s_cluster_name"}
	environmentLabels = labels{"deployment_environment_name", "deployment_environment", "environment", "env"}
	versionLabels     = labels{"service_version", "app_kubernetes_io_version", "destination_version", "version"}
	routeLabels       = labels{
		"http_route", "route", "handler", "uri", "path", "grpc_method", "rpc_method", "span_name", "request_operation",
	}
	// A collector passes the reported labels on, and the scraped ones are then its own.
	reportedNamespaces = labels{"k8s_namespace_name", "exported_namespace", "service_namespace"}
	scrapedNamespaces  = labels{"namespace", "kubernetes_namespace"}
	reportedPods       = labels{"k8s_pod_name", "exported_pod"}
	scrapedPods        = labels{"pod", "kubernetes_pod_name"}

	namespaceLabels = slices.Concat(reportedNamespaces, scrapedNamespaces)
	podLabels       = slices.Concat(reportedPods, scrapedPods)
	placeLabels     = slices.Concat(clusterLabels, environmentLabels, namespaceLabels)
)

// relayed reports whether a collector, and not the service, was scraped for a series.
func relayed(m model.Metric) bool { return m["exported_job"] != "" }

// A naming says which labels identify a service.
type naming struct{ names, namespaces labels }

func (n naming) labels() labels {
	return slices.Concat(n.names, n.namespaces, clusterLabels, environmentLabels)
}

// identify returns the service that a series names, and the labels that select that service.
func (n naming) identify(server string, m model.Metric) (identity, selector) {
	chosen := selector{}
	pick := func(from labels) string {
		label, value := from.in(m)
		if relayed(m) && slices.Contains(scrapedNamespaces, label) {
			return ""
		}
		if label != "" {
			chosen[label] = value
		}
		return value
	}
	id := identity{place{server, pick(clusterLabels), pick(environmentLabels), pick(n.namespaces)}, pick(n.names)}
	// OpenTelemetry and the Prometheus operator both write a job as "namespace/name".
	if namespace, name, ok := strings.Cut(id.name, "/"); ok && namespace != "" && name != "" {
		id.namespace, id.name = cmp.Or(id.namespace, namespace), name
	}
	return id, chosen
}

// A selector holds the label values that pick out some series.
type selector map[string]string

func (s selector) labels() labels { return slices.Sorted(maps.Keys(s)) }

func (s selector) String() string {
	var all []string
	for _, label := range s.labels() {
		all = append(all, fmt.Sprintf("%s=%q", label, s[label]))
	}
	return matchers(all...)
}

func matchers(all ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(all), func(m string) bool { return m == "" }), ", ")
}

// oneOf returns a matcher for a label that has any of the values.
func oneOf(label string, values []string) string {
	var quoted []string
	for _, value := range distinct(values) {
		quoted = append(quoted, regexp.QuoteMeta(value))
	}
	return fmt.Sprintf("%s=~%q", label, strings.Join(quoted, "|"))
}

// podSuffix is what a Deployment, a DaemonSet, a Job or a StatefulSet adds to its name.
// The random parts never hold a vowel.
var podSuffix = regexp.MustCompile(`(-[b-df-hj-np-tv-z0-9]{6,10})?-[b-df-hj-np-tv-z0-9]{5}$|-\d+$`)

func workloadOf(pod string) string { return podSuffix.ReplaceAllString(pod, "") }

// hostOf drops the port from an address.
func hostOf(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		return host
	}
	return address
}
