# One persistent Redis. Leave this file out if you have a Redis of your own.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: weft-redis
spec:
  serviceName: weft-redis
  replicas: 1
  selector:
    matchLabels: {app: weft-redis}
  template:
    metadata:
      labels: {app: weft-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7
          args: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            exec:
              command: [sh, -c, redis-cli ping | grep -q PONG]
            periodSeconds: 2
          resources:
            requests: {cpu: 50m, memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 5Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: weft-redis
spec:
  selector: {app: weft-redis}
  ports:
    - {name: redis, port: 6379}
---
# This Redis has no password, so only weft may reach it. The cluster's network plugin must enforce policies.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: weft-redis
spec:
  podSelector:
    matchLabels: {app: weft-redis}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: weft}
      ports:
        - {port: 6379}
